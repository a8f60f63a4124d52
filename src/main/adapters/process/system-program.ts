import { execFile } from 'node:child_process'
import { join } from 'node:path'
import { promisify } from 'node:util'

/** Windows looks for a bare name in the working folder first, and that may be a repository. */
function windowsProgram(name: string): string {
  return join(process.env.SystemRoot ?? 'C:\\Windows', 'System32', name)
}

/** What one of the system's own programs prints. It is named in full, or on Windows by its name in System32. */
export async function systemOutput(program: string, args: string[]): Promise<string> {
  const file = process.platform === 'win32' ? windowsProgram(program) : program
  const options = { env: { LC_ALL: 'C' }, maxBuffer: Infinity, windowsHide: true }
  return (await promisify(execFile)(file, args, options)).stdout
}
