import { once } from 'node:events'
import { homedir } from 'node:os'
import spawn from 'cross-spawn'
import { NightloopError } from '@shared/errors'
import type { RepoLocation } from '@main/adapters/git'
import type { Environment } from '@main/adapters/process/command'
import { findProgram } from '@main/adapters/process/find-program'
import { forHost } from '@main/adapters/process/host-path'
import { workTreeFile } from './work-tree-file'

/** Editors only. The system's own opener would run a file that is a program. */
const KNOWN_EDITORS = [
  'code --goto {file}:{line}',
  'cursor --goto {file}:{line}',
  'codium --goto {file}:{line}',
  'zed {file}:{line}',
  'subl {file}:{line}',
  'idea --line {line} {file}',
  { darwin: 'open -t {file}', win32: 'notepad {file}' }[process.platform as string] ??
    'gnome-text-editor +{line} {file}',
]

export async function openInEditor(
  location: RepoLocation,
  path: string,
  line: number,
  setting: string | null,
  userEnv: Environment,
): Promise<void> {
  const env = forHost(userEnv)
  const file = await workTreeFile(location, path)
  if (!file)
    throw new NightloopError(
      'not-found',
      `${path} is not a file in the work tree now. It was removed, or its work was rolled back.`,
    )
  for (const template of setting === null ? KNOWN_EDITORS : [setting]) {
    const [name = '', ...args] = editorCommand(template, file, line)
    const program = await findProgram(name, env)
    if (!program) continue
    const editor = spawn(program, args, { cwd: homedir(), env, detached: true, stdio: 'ignore' })
    editor.unref()
    await once(editor, 'spawn')
    return
  }
  const cause = setting === null ? 'No editor was found' : `The editor in “${setting}” was not found`
  throw new NightloopError('usage', `${cause}. Set its command in Settings, such as: code --goto {file}:{line}`)
}

/** The template is split into words first, so a file's name stays one argument whatever it holds. */
function editorCommand(template: string, file: string, line: number): string[] {
  const words = (template.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((word) =>
    word.replace(/"([^"]*)"|'([^']*)'/g, '$1$2'),
  )
  if (!template.includes('{file}')) words.push('{file}')
  return words.map((word) => word.replace(/\{(file|line)\}/g, (_, name) => (name === 'file' ? file : String(line))))
}
