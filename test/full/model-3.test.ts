import { modelSuite } from '../support/model/suite'

modelSuite(501, 250)
