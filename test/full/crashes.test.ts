import { crashSuite } from '../support/crash-suite'

crashSuite(100, 2)
