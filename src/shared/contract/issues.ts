import { ForgeStatus } from '../model/issues'
import { OfRepo } from './define'

export const issueCalls = {
  /** Asks nothing of the forge. */
  'issues.status': { input: OfRepo, output: ForgeStatus },
  /** Reads the issues and the states of the pull requests again. A failure is the status's `problem`. */
  'issues.refresh': { input: OfRepo, output: ForgeStatus },
}

export const issueTopics = {}
