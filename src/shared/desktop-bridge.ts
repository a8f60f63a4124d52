/** What the preload script offers the page as `window.nightloop`. It is absent in a browser. */
export interface DesktopBridge {
  platform: string
  /** The contract's messages, to and from the engine. */
  send(message: unknown): void
  onMessage(listener: (message: unknown) => void): () => void
  /** A notification, the tray or a menu asks for a route or a command. */
  onNavigate(listener: (route: string) => void): () => void
  /** With a `repoId`, `start-all` is for that repository alone. */
  onCommand(listener: (command: 'palette' | 'start-all' | 'preflight', repoId?: string) => void): () => void
  chooseFolder(): Promise<string | null>
  /** The path of a dropped `File`. */
  pathOf(file: unknown): string
}
