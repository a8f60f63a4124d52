import { quote } from './shell'

/** A script that runs this program's own runtime as Node, with `args` before those that it is given. */
export function launcherScript(args: string[], comment: string): string {
  const argv = [process.execPath, ...args]
  if (process.platform !== 'win32') {
    return `#!/bin/sh\n# ${comment}\nELECTRON_RUN_AS_NODE=1 exec ${argv.map(quote).join(' ')} "$@"\n`
  }
  const command = argv.map(batchWord).join(' ')
  return ['@echo off', `rem ${comment}`, 'setlocal', 'set ELECTRON_RUN_AS_NODE=1', `${command} %*`, ''].join('\r\n')
}

/** cmd.exe does not read a batch file as UTF-8, so the user's name, which is in the app's path, comes by a variable. */
function batchWord(word: string): string {
  const local = process.env.LOCALAPPDATA
  const [start, rest] = local && word.startsWith(local) ? ['%LOCALAPPDATA%', word.slice(local.length)] : ['', word]
  return `"${start}${rest.replaceAll('%', '%%')}"`
}
