import { folderAt, type Folder, type ProjectFiles } from './detect-checks-folder'
import { isWorkspace, packageManager, scriptChecks } from './detect-checks-scripts'
import { CMAKE, recipeChecks, TOOLCHAINS, type IsInstalled } from './detect-checks-tools'

/** Their children are the projects. */
const GROUPS = ['apps', 'packages', 'services', 'libs', 'crates', 'modules']
const NOT_OURS =
  /^(node_modules|vendor|third[_-]?party|extern(al)?|deps|examples?|samples?|demos?|templates?|fixtures|testdata|bench(marks?|es)?|fuzz|docs?|website|dist|build|out|target|venv|tmp)$/i
/** It goes into a command line unquoted. Hidden folders are left out. */
const PLAIN_NAME = /^\w[\w.@-]*$/

/** The project's own checks, then those of each subproject that they do not reach. */
export function detectChecks(files: ProjectFiles, isInstalled: IsInstalled = () => true): string[] {
  const root = folderAt(files, '.')
  const manager = packageManager(root) ?? 'npm'
  const scripts = scriptChecks(root, manager)
  const byTool = new Map(TOOLCHAINS.map((tool) => [tool, tool.checks(root, isInstalled)]))
  if (
    [scripts.commands, ...byTool.values()].flat().length === 0 &&
    recipeChecks(root, [], isInstalled).commands.every(isLint)
  ) {
    byTool.set(CMAKE, CMAKE.checks(root, isInstalled))
  }
  const found = [...scripts.commands, ...[...byTool.values()].flat()]
  const recipes = recipeChecks(root, found, isInstalled)
  const mentioned = new Set(`${scripts.text}\n${recipes.text}`.split(/[^\w.@-]+/))
  const testsMembers = isWorkspace(root) && scripts.commands.some((command) => /test|unit/.test(command))

  const below = subprojects(files, root).flatMap(([dir, folder]) => {
    if (mentioned.has(dir.split('/').at(-1) ?? '')) return []
    const own = packageManager(folder)
    const ofScripts = testsMembers && !own ? [] : scriptChecks(folder, own ?? manager).commands
    const tools = [...TOOLCHAINS, ...(root.names.has('CMakeLists.txt') || found.length > 0 ? [] : [CMAKE])].filter(
      (tool) =>
        [...folder.names].some((name) => tool.manifest.test(name)) && !(tool.reachesDown && byTool.get(tool)?.length),
    )
    return [...ofScripts, ...tools.flatMap((tool) => tool.checks(folder, isInstalled))].map(
      (command) => `cd ${dir} && ${command}`,
    )
  })
  return [...found, ...recipes.commands, ...below]
}

function isLint(command: string): boolean {
  return command.endsWith(' lint')
}

function subprojects(files: ProjectFiles, root: Folder): [dir: string, folder: Folder][] {
  const within = (parent: Folder): string[] =>
    [...parent.names].filter((name) => PLAIN_NAME.test(name) && !NOT_OURS.test(name)).sort()
  return (
    within(root)
      .flatMap((name) => {
        const folder = folderAt(files, name)
        if (folder.names.size === 0 || root.ignores(name)) return []
        return [name, ...(GROUPS.includes(name) ? within(folder).map((child) => `${name}/${child}`) : [])]
      })
      .map((dir): [string, Folder] => [dir, folderAt(files, dir)])
      // A submodule or a nested repository is someone else's project.
      .filter(([, { names }]) => !names.has('.git'))
  )
}
