import { spawn, type ChildProcess } from 'node:child_process'
import { cleanEnvironment } from '@main/adapters/process/environment'
import { forHost } from '@main/adapters/process/host-path'

/** ES_CONTINUOUS | ES_SYSTEM_REQUIRED: the machine stays up, and the screen may still go dark. */
const WINDOWS_SCRIPT = `
$native = Add-Type -Name Power -PassThru -MemberDefinition '[DllImport("kernel32.dll")] public static extern uint SetThreadExecutionState(uint flags);'
$native::SetThreadExecutionState([uint32]2147483649)
[Console]::In.ReadToEnd()`

/** Each holds the machine awake until its input ends, which it does however the engine goes. */
function inhibitor(): [file: string, args: string[]] {
  if (process.platform === 'darwin') return ['caffeinate', ['-i', 'cat']]
  if (process.platform === 'win32') {
    const script = Buffer.from(WINDOWS_SCRIPT, 'utf16le').toString('base64')
    return ['powershell.exe', ['-NoProfile', '-NonInteractive', '-EncodedCommand', script]]
  }
  return ['systemd-inhibit', ['--what=sleep', '--who=Nightloop', '--why=Loops are running', 'cat']]
}

/** For an engine without Electron. A system that lacks the program, as servers and containers do, is left as it is. */
export function keepAwake(): { set(awake: boolean): void } {
  let holder: ChildProcess | null = null
  return {
    set(awake) {
      if (awake && !holder) {
        const env = forHost(cleanEnvironment(process.env))
        holder = spawn(...inhibitor(), { cwd: '/', env, stdio: ['pipe', 'ignore', 'ignore'], windowsHide: true })
        holder.on('error', () => {}).unref()
      } else if (!awake && holder) {
        holder.stdin?.destroy()
        holder = null
      }
    },
  }
}
