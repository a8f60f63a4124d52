import type { Repositories } from './repositories'
import type { Services } from './services'

export interface Engine extends Services {
  repos: Repositories
  /** What must be done after the runs have stopped and before the database closes. */
  closers: (() => Promise<void>)[]
}
