import { nativeTheme, powerSaveBlocker } from 'electron'
import { messageOf } from '@shared/errors'
import type { Overview } from '@shared/model/status'
import { shouldStayAwake } from '@shared/stay-awake'
import { setLaunchAtLogin } from './launch-at-login'

/** Returns the function that brings the theme, the login item and the power blocker into line with an overview. */
export function followSettings(onProblem: (title: string, detail: string) => void): (overview: Overview) => void {
  let blocker: number | null = null
  let launchesAtLogin = false

  return (overview) => {
    const { theme, launchAtLogin } = overview.settings
    if (nativeTheme.themeSource !== theme) nativeTheme.themeSource = theme

    if (launchAtLogin !== launchesAtLogin) {
      launchesAtLogin = launchAtLogin
      setLaunchAtLogin(launchAtLogin).catch((error) => onProblem('Launch at login was not changed', messageOf(error)))
    }

    // This kind of blocker lets the screen turn off and lock.
    if (shouldStayAwake(overview)) blocker ??= powerSaveBlocker.start('prevent-app-suspension')
    else if (blocker !== null) {
      powerSaveBlocker.stop(blocker)
      blocker = null
    }
  }
}
