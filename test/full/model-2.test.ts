import { modelSuite } from '../support/model/suite'

modelSuite(251, 250)
