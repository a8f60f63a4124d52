import { type Node, type ParseError, parseTree, printParseErrorCode, visit } from 'jsonc-parser'
import { MAX_TASKS, PlanFault, tooManyTasks } from '../fault'

const MAX_NESTING = 100
/** A task list is the document itself or one of its properties. */
const TASK_LIST_DEPTH = 2
const LENIENT = { allowTrailingComma: true }

const COMPLAINTS: Partial<Record<ReturnType<typeof printParseErrorCode>, string>> = {
  CommaExpected: 'a comma is missing before this',
  ColonExpected: 'a colon is missing after a key',
  PropertyNameExpected: 'a key in double quotes is expected',
  ValueExpected: 'a value is missing',
  CloseBraceExpected: 'a closing } is missing',
  CloseBracketExpected: 'a closing ] is missing',
  EndOfFileExpected: 'there is text after the end of the JSON',
  UnexpectedEndOfString: 'a string has no closing quote',
  UnexpectedEndOfComment: 'a comment is never closed',
  InvalidEscapeCharacter: 'a backslash in a string must be doubled',
  InvalidCharacter: 'a string holds a raw tab or control character',
}

/** A task's own file cannot, and a plan has thousands of those to be read in one pass each. */
function mayPassLimits(text: string): boolean {
  return text.length > MAX_TASKS || text.split(/[[{]/, MAX_NESTING + 2).length > MAX_NESTING + 1
}

/** Refuses what is broken or past a limit, and builds no tree. */
function validate(file: string, text: string): void {
  const counts: number[] = []
  const countValue = (): void => {
    const count = counts.pop()
    if (count === undefined) return
    if (counts.push(count + 1) <= TASK_LIST_DEPTH && count >= MAX_TASKS) throw tooManyTasks(file)
  }
  const begin = (_offset: number, _length: number, line: number): void => {
    countValue()
    if (counts.push(0) > MAX_NESTING) {
      throw new PlanFault('too-large', file, line + 1, `this is nested more than ${MAX_NESTING} deep. Flatten it.`)
    }
  }
  const end = (): void => void counts.pop()
  const onError = (code: number, offset: number, length: number, line: number): never => {
    const found = text.slice(offset, offset + Math.min(length, 20))
    const complaint =
      offset >= text.trimEnd().length
        ? 'the file ends too early, as if half written'
        : (COMPLAINTS[printParseErrorCode(code)] ?? `${JSON.stringify(found)} is unexpected`)
    throw new PlanFault('invalid', file, line + 1, `not valid JSON: ${complaint}. Correct line ${line + 1}.`)
  }
  const onLiteralValue = countValue
  visit(
    text,
    { onObjectBegin: begin, onArrayBegin: begin, onObjectEnd: end, onArrayEnd: end, onLiteralValue, onError },
    LENIENT,
  )
}

/** Accepts a BOM, comments and trailing commas. Offsets are those of the text as given. */
export function parseJson(file: string, source: string): Node {
  const text = source.replace(/^\uFEFF/, ' ')
  if (mayPassLimits(text)) validate(file, text)
  const errors: ParseError[] = []
  const root = parseTree(text, errors, LENIENT)
  if (errors.length > 0) validate(file, text)
  return root as Node
}

export interface Property {
  key: string
  value: Node
  /** Its place among the object's properties. */
  index: number
}

/** Keys match whatever their case and word separators: `dependsOn` is `depends_on`. */
const plainKey = (key: string): string => key.toLowerCase().replace(/[_\s-]/g, '')

const plainKeysCache = new WeakMap<readonly string[], string[]>()
const propertyCache = new WeakMap<Node, Map<string, Property>>()

/** The property with the first of these keys that the object has. */
export function propertyOf(object: Node | null | undefined, keys: readonly string[]): Property | undefined {
  if (object?.type !== 'object') return undefined
  let properties = propertyCache.get(object)
  if (!properties) {
    properties = new Map()
    for (const [index, { children }] of (object.children ?? []).entries()) {
      const [name, value] = children as [Node, Node]
      properties.set(plainKey(name.value as string), { key: name.value as string, value, index })
    }
    propertyCache.set(object, properties)
  }
  let wanted = plainKeysCache.get(keys)
  if (!wanted) plainKeysCache.set(keys, (wanted = keys.map(plainKey)))
  for (const key of wanted) {
    const property = properties.get(key)
    if (property) return property
  }
  return undefined
}

/** A string or a number, as text. */
export function scalarOf(node: Node | undefined): string | null {
  return node?.type === 'string' || node?.type === 'number' ? String(node.value) : null
}

/** Turns rising offsets into line numbers in one pass over the text. */
export function lineCounter(text: string): (offset: number) => number {
  const breaks = /\r\n?|\n/g
  let line = 1
  let next = breaks.exec(text)
  return (offset) => {
    for (; next && next.index < offset; next = breaks.exec(text)) line++
    return line
  }
}
