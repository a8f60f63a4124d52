import type { DesktopBridge } from '@shared/desktop-bridge'

/** Present in the desktop app, absent in a browser. */
export const desktop = (window as { nightloop?: DesktopBridge }).nightloop
