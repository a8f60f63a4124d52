import { hostEngine } from '@main/api/host/host-engine'
import { SwitchingClient } from '@main/features/machines/switching-client'

/** This machine's engine: in this process, or in another until that one goes and this takes over. */
export class EngineLink {
  readonly client = new SwitchingClient(() => 'The engine is restarting. Try again in a moment.')
  private engine: Awaited<ReturnType<typeof hostEngine>> | null = null
  private connecting: Promise<void> = Promise.resolve()
  private closed = false

  constructor(
    private readonly home: string,
    private readonly onTakeoverFailed: (error: unknown) => void,
  ) {}

  /** Whether loops end with this process. */
  get isHosted(): boolean {
    return this.engine?.hosted ?? false
  }

  connect(): Promise<void> {
    this.connecting = hostEngine(this.home, 'app').then((engine) => {
      this.engine = engine
      this.client.use(engine.client)
      if (!engine.hosted) void engine.disconnected.then(() => this.takeOver())
    })
    return this.connecting
  }

  async close(): Promise<void> {
    this.closed = true
    await this.connecting.catch(() => {})
    await this.engine?.close()
  }

  private takeOver(): void {
    this.engine = null
    this.client.use(null)
    if (!this.closed) this.connect().catch(this.onTakeoverFailed)
  }
}
