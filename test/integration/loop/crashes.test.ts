import { crashSuite } from '../../support/crash-suite'

crashSuite(10, 1)
