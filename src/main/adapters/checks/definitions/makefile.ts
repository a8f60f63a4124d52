export const MAKEFILES = ['GNUmakefile', 'makefile', 'Makefile']

export interface Target {
  prerequisites: string[]
  /** With the file's own variables filled in. */
  recipe: string[]
}

const VALUE_CHARS = 2000

/** In file order, so the first is the default. */
export function parseMakefile(text: string): Map<string, Target> {
  const lines = text.replace(/\r/g, '').replace(/\\\n/g, ' ').split('\n')
  const variables = new Map([['MAKE', 'make']])
  const fill = (line: string): string =>
    line.replace(/\$[({](\w+)[)}]/g, (reference, name: string) => variables.get(name) ?? reference)
  const rules: string[] = []
  for (const line of lines) {
    const [, name, operator, value = ''] = /^(?:export )?(\w+)[ \t]*(:{0,2}|[?+])=(.*)/.exec(line) ?? []
    if (name === undefined) rules.push(line)
    else
      variables.set(
        name,
        fill(operator === '+' ? `${variables.get(name) ?? ''} ${value}` : value)
          .trim()
          .slice(0, VALUE_CHARS),
      )
  }

  const targets = new Map<string, Target>()
  let current: Target[] = []
  for (const line of rules.map(fill)) {
    if (line.startsWith('\t')) {
      for (const target of current) target.recipe.push(line.trim().replaceAll('$$', '$'))
      continue
    }
    const [, names, needs = '', inline] = /^([^\s#:=][^#:=]*)::?([^#;=]*)(?:;(.*)|#|$)/.exec(line) ?? []
    if (names === undefined) continue
    current = (names.match(/\S+/g) ?? [])
      .filter((name) => !name.startsWith('.'))
      .map((name) => {
        const prerequisites = [...(targets.get(name)?.prerequisites ?? []), ...(needs.match(/\S+/g) ?? [])]
        const target = { prerequisites, recipe: inline ? [inline.trim()] : [] }
        targets.set(name, target)
        return target
      })
  }
  return targets
}
