import { app, Menu, shell } from 'electron'
import type { CallOutput, Client } from '@shared/contract'
import { messageOf } from '@shared/errors'
import { routes } from '@shared/routes'
import { menuTemplate, type Action } from './actions'
import { appMenu } from './app-menu'
import { showProblem, showResult } from './dialogs'
import { installCommand } from './install-command'
import { MainWindow } from './main-window'
import { Notifications } from './notifications'
import { followSettings } from './system-settings'
import { createTray } from './tray'

/** The window, the tray, the menus and notifications, all following one `Client`. */
export class Desktop {
  readonly window: MainWindow
  private readonly notifications: Notifications

  constructor(
    private readonly client: Client,
    private readonly home: string,
  ) {
    const perform = (action: Action): void => {
      this.perform(action).catch((error) => showProblem('That did not work', messageOf(error)))
    }
    const pageClient: Client = {
      call: (name, input) =>
        name === 'notices.test' ? (this.testNotices() as Promise<never>) : client.call(name, input),
      subscribe: (...request) => client.subscribe(...request),
    }
    this.window = new MainWindow(pageClient, showProblem)
    this.notifications = new Notifications({ client, open: (route) => this.window.show(route), onProblem: showProblem })
    Menu.setApplicationMenu(Menu.buildFromTemplate(menuTemplate(appMenu(process.platform), perform)))

    let updateTray: ReturnType<typeof createTray> | undefined
    const updateSystem = followSettings(showProblem)
    client.subscribe('overview', {}, (overview) => {
      updateTray ??= createTray(perform)
      updateTray(overview)
      updateSystem(overview)
      this.notifications.follow(overview)
    })
    client.subscribe('notices', {}, (notice) => this.notifications.show(notice))
  }

  /** Adds the folder's repository if it is new, and shows it. */
  async openFolder(path: string): Promise<void> {
    try {
      const repo = (await this.client.call('repos.find', { path })) ?? (await this.client.call('repos.add', { path }))
      this.window.show(routes.repo(repo.id))
    } catch (error) {
      this.window.show()
      showProblem('That folder could not be opened', messageOf(error))
    }
  }

  /** The engine knows how the webhooks answered; only the app can tell whether the desktop showed it. */
  private async testNotices(): Promise<CallOutput<'notices.test'>> {
    const webhooks = await this.client.call('notices.test', {})
    return [{ target: 'This desktop', problem: await this.notifications.latestProblem }, ...webhooks]
  }

  private async perform(action: Action): Promise<unknown> {
    switch (action.type) {
      case 'open':
        return this.window.show(action.route)
      case 'command':
        return this.window.run(action.command, action.repoId)
      case 'pause':
      case 'resume':
      case 'stop':
        return this.client.call(`runs.${action.type}`, { repoId: action.repoId })
      case 'test-notification': {
        const lines = (await this.testNotices()).map(({ target, problem }) => `${target}: ${problem ?? 'delivered'}`)
        return showResult('Test notification', lines.join('\n'))
      }
      case 'install-command':
        return showResult('The nightloop command is installed', await installCommand())
      case 'show-data-folder':
        return shell.openPath(this.home)
      case 'quit':
        return app.quit()
    }
  }
}
