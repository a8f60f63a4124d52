import type { GlobalSettings } from '@shared/model/settings'
import type { Fleet } from './fleet/fleet'
import type { Store } from '@main/adapters/storage/store'
import type { Channel } from './channel'
import type { Folders } from './folders'
import type { Inbox } from './project/inbox'
import type { StoredValue } from './stored-value'
import type { Log } from './log'
import type { Notices } from './notices'
import type { Night } from './fleet/night'

/** What all repositories share. */
export interface Services {
  folders: Folders
  store: Store
  log: Log
  settings: StoredValue<GlobalSettings>
  fleet: Fleet
  night: Night
  inbox: Inbox
  notices: Notices
  /** Something in the overview may have changed. */
  changes: Channel
  /** Aborted when the engine begins to close. Long work listens to it, and no run starts after it. */
  closing: AbortSignal
}
