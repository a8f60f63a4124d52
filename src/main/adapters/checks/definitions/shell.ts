import { parse } from '../source/parse'
import type { SyntaxNode } from '../source/syntax'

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

const BLOCK = /^(?:if|case|for|c_style_for|while)_statement$/
const COMMAND = /^(?:command|declaration_command|unset_command|test_command|variable_assignments?)$/
const OPERATOR = /^(?:&&|\|\||\|&?|&)$/
const INERT = new Set(
  'echo printf true : exit cd pushd popd set export unset sleep ls cat tee pwd mkdir rm touch cp date for trap'.split(
    ' ',
  ),
)
const SCRIPT_CHARS = 100_000

export async function stepsOf(script: string): Promise<Step[]> {
  const root = await parse('bash', script.slice(0, SCRIPT_CHARS))
  const pieces = root ? reachable(piecesOf(root), root) : []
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

/** The simple commands below a node, in order. */
function piecesOf(node: SyntaxNode, depth = 0, pieces: Piece[] = []): Piece[] {
  const last = pieces.at(-1)
  if (!node.isNamed && last && OPERATOR.test(node.type)) last.operator = node.type === '|&' ? '|' : node.type
  // The status of `out=$(pytest)` is that of the command inside.
  const captures = node.type === 'variable_assignment' && node.find(/^command_substitution$/).length > 0
  if (COMMAND.test(node.type) && !captures) pieces.push({ words: wordsOf(node), operator: ';', depth })
  else if (node.type !== 'file_redirect') {
    // The bars in a case's pattern are not pipes.
    const children = node.type === 'case_item' ? node.parts : node.children
    for (const child of children) piecesOf(child, depth + Number(BLOCK.test(node.type)), pieces)
  }
  return pieces
}

function wordsOf(command: SyntaxNode): string[] {
  if (command.type === 'variable_assignment') return [unquoted(command)]
  if (command.type === 'test_command') return ['[', ...command.parts.map(unquoted)]
  return command.children.filter((node) => !node.isComment && !node.type.endsWith('_redirect')).map(unquoted)
}

function unquoted(node: SyntaxNode): string {
  if (node.type === 'string' || node.type === 'raw_string') return node.text.slice(1, -1)
  const isJoined = /^(?:command_name|concatenation|variable_assignment)$/.test(node.type)
  return isJoined ? node.children.map(unquoted).join('') : node.text
}

/** Without what follows a certain `exit 0`, or a `||` after a command that cannot fail. */
function reachable(all: Piece[], root: SyntaxNode): Piece[] {
  const mayBeBypassed = root.find(/^(?:function_definition|compound_statement|subshell)$/).length > 0
  const pieces: Piece[] = []
  for (const piece of all) {
    const { words, operator, depth } = piece
    const previous = pieces.at(-1)
    const followsSuccess = previous !== undefined && isInert(previous.words) && previous.words[0] !== 'cd'
    const isCertain =
      depth === 0 && (!previous || previous.operator === ';' || (previous.operator === '&&' && followsSuccess))
    if (previous?.operator === '||' && followsSuccess) previous.operator = operator
    else pieces.push(piece)
    if (isCertain && words[0] === 'exit' && (words[1] ?? '0') === '0' && !mayBeBypassed) break
  }
  const last = pieces.at(-1)
  if (last && last.operator !== '&') last.operator = ';'
  return pieces
}
