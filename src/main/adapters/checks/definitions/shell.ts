/** One simple command of a script. */
export interface Step {
  words: string[]
  env: Record<string, string>
  /** Its failure would not fail the script. */
  masked: boolean
}

interface Piece {
  words: string[]
  /** What follows it: `&&`, `||`, `|`, `&` or `;`. */
  operator: string
  /** How many `if`, `case` and loop blocks it is in. */
  depth: number
}

const SHELL_TOKEN = /#.*|\d?[<>]+&?[ \t]*[^\s;&|()]*|&&|\|\||[;&|\n]|(?:[^\s;&|()<>'"]|'[^']*'|"[^"]*")+/g
const OPENS_BLOCK = new Set(['if', 'case', 'for', 'while', 'until'])
const CLOSES_BLOCK = new Set(['fi', 'esac', 'done'])
const GRAMMAR = new Set(['if', 'then', 'else', 'elif', 'do', 'while', 'until', '{', '}', ...CLOSES_BLOCK])
const INERT = new Set(
  'echo printf true : exit cd pushd popd set export unset sleep ls cat tee pwd mkdir rm touch cp date for trap'.split(
    ' ',
  ),
)
const SCRIPT_CHARS = 100_000

export function stepsOf(script: string): Step[] {
  const pieces = piecesOf(script.slice(0, SCRIPT_CHARS))
  const handlesStatus = /\$\?|\$\{?PIPESTATUS/.test(script)
  const hasPipefail = script.includes('pipefail')
  let stopsOnError = /^#!.* -\w*e/.test(script)
  const stops = pieces.map(({ words }) => {
    if (words[0] === 'set' && words.some((word) => /^[-+][a-z]*e[a-z]*$|^errexit$/.test(word)))
      stopsOnError = !words[1]?.startsWith('+')
    return stopsOnError
  })

  // From the end, since what follows a command decides whether its failure matters.
  const steps: Step[] = []
  let laterExitFails = false
  let listMasked = false
  let restSucceeds = true
  let rescued = false
  for (let index = pieces.length - 1; index >= 0; index--) {
    const { words, operator, depth } = pieces[index] as Piece
    if (operator === ';' || operator === '&') {
      const isLast = index === pieces.length - 1
      const isOverrun = !isLast && !stops[index] && depth === 0 && !laterExitFails
      listMasked = operator === '&' ? !script.includes('wait') : isOverrun
      restSucceeds = true
      rescued = false
    }
    if (operator === '||') rescued = restSucceeds && !laterExitFails
    const isPiped = operator === '|' && !hasPipefail && isInert(pieces[index + 1]?.words ?? [])
    const fails = words[0] === 'false' || (words[0] === 'exit' && (words[1] ?? '0') !== '0')
    const isPlain = words[0] === 'true' || words[0] === ':' || words.join(' ') === 'exit 0'
    laterExitFails = fails || (laterExitFails && !isPlain && isInert(words))
    restSucceeds &&= isInert(words) && !fails

    const assigned = words.findIndex((word) => !/^\w+=/.test(word))
    if (assigned < 0) continue
    const env = Object.fromEntries(words.slice(0, assigned).map((word) => word.split(/=(.*)/s, 2) as [string, string]))
    const masked = (rescued && operator !== ';') || (!handlesStatus && (listMasked || isPiped))
    steps.push({ words: words.slice(assigned), env, masked })
  }
  return steps.reverse()
}

/** A command that checks nothing. */
export function isInert([program = '', ...rest]: string[]): boolean {
  if (INERT.has(program)) return true
  const [flag = '', inline = ''] = rest
  const isInline = /^(?:node|python3?|ruby)$/.test(program) && /^-[ecp]$/.test(flag)
  return (
    isInline &&
    /^(?:|0|true|pass|(?:process\.|import sys; ?sys\.)?exit\(0?\)|(?:console\.log|print)\([^()]*\));?$/.test(inline)
  )
}

/** The commands that can be reached. */
function piecesOf(script: string): Piece[] {
  const pieces: Piece[] = []
  let words: string[] = []
  let depth = 0
  for (const [token] of `${script.replace(/\\\n/g, ' ')}\n`.matchAll(SHELL_TOKEN)) {
    if (/^(?:#|\d?[<>])/.test(token)) continue
    if (!/^[;&|\n]/.test(token)) {
      if (words.length === 0 && OPENS_BLOCK.has(token)) depth++
      if (words.length === 0 && CLOSES_BLOCK.has(token)) depth--
      if (words.length > 0 || !GRAMMAR.has(token)) words.push(token.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'))
      continue
    }
    if (words.length === 0) continue
    const previous = pieces.at(-1)
    const followsSuccess = previous !== undefined && isInert(previous.words) && previous.words[0] !== 'cd'
    const isCertain =
      depth === 0 && (!previous || previous.operator === ';' || (previous.operator === '&&' && followsSuccess))
    if (previous?.operator === '||' && followsSuccess) previous.operator = token === '\n' ? ';' : token
    else pieces.push({ words, operator: token === '\n' ? ';' : token, depth })
    if (isCertain && words[0] === 'exit' && (words[1] ?? '0') === '0' && !/\(\)\s*\{|\|\| \{/.test(script)) break
    words = []
  }
  const last = pieces.at(-1)
  if (last && last.operator !== '&') last.operator = ';'
  return pieces
}
