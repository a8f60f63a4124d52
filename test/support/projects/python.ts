import type { Project } from './project'

const FILES = {
  '.gitignore': '.venv/\n__pycache__/\n.pytest_cache/\n',
  'total.py': 'def total(a, b):\n    return a + b\n',
  'test_total.py': 'from total import total\n\n\ndef test_total():\n    assert total(1, 2) == 3\n',
}

/**
 * Puts an interpreter where its manager would, and makes a virtualenv of it. The packages come with the interpreter,
 * so that nothing is downloaded.
 */
const VENV = `mkdir -p "$HOME/$2" && cp -R "$1/../bin" "$1/../lib" "$HOME/$2"
"$HOME/$2/bin/python3" -m venv --without-pip --system-site-packages .venv
printf '#!/bin/sh\\nexec "\${0%%/*}/python" -m pytest "$@"\\n' > .venv/bin/pytest && chmod +x .venv/bin/pytest`

export const uv: Project = {
  toolchains: ['uv', 'pytest'],
  offPath: ['pytest'],
  files: {
    ...FILES,
    'pyproject.toml':
      '[project]\nname = "sample"\nversion = "1.0.0"\nrequires-python = ">=3.12"\n\n[tool.uv]\noffline = true\n',
  },
  async setUp({ sh, bins }) {
    await sh(`${VENV} && uv lock`, bins.pytest!, '.local/share/uv/python/cpython-3.12.0-linux-x86_64-gnu')
  },
  work: `uv run python -c 'print("ZERO = 0")' >> total.py`,
  passed: /1 passed/,
}

export const preCommit: Project = {
  toolchains: ['pytest'],
  offPath: ['pytest'],
  files: {
    ...FILES,
    '.pre-commit-config.yaml': `repos:
  - repo: local
    hooks:
      - { id: no-debugger, name: no-debugger, language: pygrep, entry: 'breakpoint', types: [python] }
`,
  },
  async setUp({ sh, bins }) {
    await sh(`${VENV} && .venv/bin/python -m pre_commit install`, bins.pytest!, 'miniconda3/envs/sample')
  },
  work: `echo 'breakpoint()' >> total.py; git commit -am 'fix: debug' 2>&1 | grep 'no-debugger.*Failed'
git checkout total.py; echo 'ZERO = 0' >> total.py`,
  hasHooks: true,
  passed: /1 passed/,
}
