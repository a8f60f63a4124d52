import { modelSuite } from '../support/model/suite'

modelSuite(751, 250)
