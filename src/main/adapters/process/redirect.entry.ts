import { openSync } from 'node:fs'
import spawn from 'cross-spawn'

// Stands in for `sh -c 'exec "$@" < FILE'` on Windows, where a PTY can neither redirect nor start a .cmd shim.
const [stdinFile, file = '', ...args] = process.argv.slice(2)
delete process.env.ELECTRON_RUN_AS_NODE
// Ctrl-C reaches the command through the console; it decides whether to exit.
process.on('SIGINT', () => undefined)
spawn(file, args, { stdio: [stdinFile ? openSync(stdinFile, 'r') : 'inherit', 'inherit', 'inherit'] })
  .on('error', (error) => {
    console.error(`${file}: ${error.message}`)
    process.exit(127)
  })
  .on('close', (code) => process.exit(code ?? 1))
