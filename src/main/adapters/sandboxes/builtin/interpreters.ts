import { readFileSync } from 'node:fs'
import { isAbsolute, join } from 'node:path'
import type { Environment } from '../../process/command'
import { childrenOf, statOf } from '../../process/paths'

// A virtualenv links to its interpreter, whose manager need not be on PATH. That link is the agent's to rewrite, so it
// is never followed: the managers' own folders are shown instead.

const CONDA_ROOTS = [
  'miniconda3',
  'anaconda3',
  'miniforge3',
  'mambaforge',
  'micromamba',
  '.conda',
  '.local/share/mamba',
]

export interface Interpreters {
  /** Folders that hold nothing but installed interpreters. */
  folders: string[]
  /** Installations that keep settings beside their programs. */
  prefixes: string[]
  /** Where uv is to look, since it goes by HOME. */
  uvFolder: string | undefined
}

export function managedInterpreters(env: Environment, home: string): Interpreters {
  const data = env.XDG_DATA_HOME || join(home, '.local/share')
  const uv = env.UV_PYTHON_INSTALL_DIR || join(data, 'uv/python')
  const folders = [
    uv,
    join(env.PYENV_ROOT || join(home, '.pyenv'), 'versions'),
    join(env.MISE_DATA_DIR || join(data, 'mise'), 'installs'),
    join(env.ASDF_DATA_DIR || join(home, '.asdf'), 'installs'),
    join(env.RYE_HOME || join(home, '.rye'), 'py'),
    join(data, 'pdm/python'),
  ]
  const conda = [...CONDA_ROOTS.map((root) => join(home, root)), env.MAMBA_ROOT_PREFIX, ...condaEnvironments(home)]
  const isThere = (path: string | undefined): path is string => !!path && isAbsolute(path) && !!statOf(path)
  return {
    folders: folders.filter(isThere),
    prefixes: conda.filter(isThere),
    uvFolder: childrenOf(uv).some((path) => statOf(join(path, 'bin'))) ? uv : undefined,
  }
}

/** conda, mamba and micromamba list every environment here, wherever it was made. */
function condaEnvironments(home: string): string[] {
  const list = join(home, '.conda/environments.txt')
  return statOf(list)?.isFile() ? readFileSync(list, 'utf8').split(/\r?\n/) : []
}
