import { useEffect } from 'react'
import type { Notice } from '@shared/model/inbox'
import { desktop, follow, useFromOverview } from '../../client'
import { navigate } from '../../router'

/** The desktop app notifies by itself, and a phone's browser lets only installed apps do so. */
const browserNotifies = !desktop && 'Notification' in window && !matchMedia('(pointer: coarse)').matches

/** Whether notifications can be shown. Browsers ask the user only in answer to a click or a key. */
export async function askToNotify(): Promise<boolean> {
  return browserNotifies ? (await Notification.requestPermission()) === 'granted' : desktop !== undefined
}

function show({ id, title, body, route }: Notice): void {
  if (!browserNotifies || Notification.permission !== 'granted') return
  // The tag lets several open tabs make one notification.
  new Notification(title, { body, tag: id }).addEventListener('click', () => {
    window.focus()
    navigate(route)
  })
}

/** In a browser, does the work of the tray: a notification for each notice, and the inbox's count in the tab's title. */
export function useBrowserNotices(): void {
  const waiting = useFromOverview(({ inbox }) => inbox.length)
  useEffect(() => (desktop ? undefined : follow('notices', {}, show)), [])
  useEffect(() => {
    if (!desktop) document.title = waiting ? `(${waiting}) Nightloop` : 'Nightloop'
  }, [waiting])
}
