import type { Repositories } from './repositories'
import type { Services } from './services'

export interface Engine extends Services {
  repos: Repositories
}
