import type { MenuItemConstructorOptions } from 'electron'
import type { PageCommand } from './channels'

/** What a menu item does. Plain data, so that two menus can be compared. */
export type Action =
  | { type: 'open'; route?: string }
  | { type: 'command'; command: PageCommand; repoId?: string }
  | { type: 'pause' | 'resume' | 'stop'; repoId?: string }
  | { type: 'test-notification' | 'install-command' | 'show-data-folder' | 'quit' }

export interface Item extends Pick<MenuItemConstructorOptions, 'label' | 'type' | 'role' | 'accelerator' | 'enabled'> {
  action?: Action
  submenu?: Item[]
}

export const SEPARATOR: Item = { type: 'separator' }

export function menuTemplate(items: Item[], perform: (action: Action) => void): MenuItemConstructorOptions[] {
  return items.map(({ action, submenu, label, ...item }) => ({
    ...item,
    // A single ampersand would mark an access key and vanish.
    ...(label && { label: label.replaceAll('&', '&&') }),
    ...(action && { click: () => perform(action) }),
    ...(submenu && { submenu: menuTemplate(submenu, perform) }),
  }))
}
