export interface DecideOption {
  /** Its number or letter, as the agent wrote it. */
  name: string
  text: string
}

export interface Decision {
  /** All of the text that is not an option. */
  question: string
  options: DecideOption[]
}

interface Marker {
  name: string
  /** 1 for "1", "a" and "A". */
  position: number
  /** The same for every marker of one list. */
  style: string
  /** Infinity in the middle of a line. */
  indent: number
  from: number
  to: number
}

const MAX_OPTIONS = 9
const MAX_CHARS = 20_000
const CODE = /```[^]*?```|`[^`\n]+`/g
const MARKER = new RegExp(
  String.raw`(?<=^|[\s：？。；，])(?:[-*•] +|#{1,4} +)?(?:\*\*)?(?:` +
    [
      String.raw`option +#?(?<worded>\d{1,2}|[a-j])(?:\*\*)?(?:[.:)]| +[-–—]| (?=\())`,
      String.raw`[(\[（](?<bracketed>\d{1,2}|[a-j])[)\]）][.:]?`,
      String.raw`#?(?<plain>[\d１-９]{1,2}|[a-j])(?:\*\*)?(?<end>\.\)|[.):]|[．、）]| [-–—])`,
      String.raw`(?<symbol>[①-⑨]|\d(?=\ufe0f?\u20e3))\ufe0f?\u20e3?`,
    ].join('|') +
    String.raw`)(?:\*\*)?(?:\s+|(?<=[．、）①-⑨]))(?=\S)`,
  'giu',
)
const JOINER = /(?:[\s,;，；、|/]|(?<=[\s,;])or(?=\s*$)){1,12}$/iu

/** The numbered or lettered options of a question, on lines of their own or within a sentence. None when in doubt. */
export function readDecision(text: string): Decision {
  const none = { question: text, options: [] }
  if (text.length > MAX_CHARS) return none
  const prose = text.replace(CODE, (code) => '_'.repeat(code.length))
  const list = chooseList(prose, listsIn(markersIn(prose)))
  const [first, last] = [list[0], list.at(-1)]
  if (!first || !last || list.length > MAX_OPTIONS) return none

  const end = last.to + lengthOfLast(prose.slice(last.to), last)
  const bodies = list.map(({ to }, index) => text.slice(to, list[index + 1]?.from ?? end).trim())
  // Several questions in a list, or numbers that follow what they name: "keep (1) or drop (2) it".
  if (bodies.every((body) => /[?？]\**$/.test(body)) || bodies.some((body) => /^(or|and)\b/.test(body))) return none
  const options = list.map(({ name }, index) => ({ name, text: tidy(bodies[index] ?? '') }))
  if (options.some((option) => option.text === '')) return none
  return { question: `${text.slice(0, first.from).trim()} ${text.slice(end).trim()}`.trim(), options }
}

function markersIn(prose: string): Marker[] {
  const markers = [...prose.matchAll(MARKER)].map(({ 0: whole, index, groups = {} }): Marker => {
    const { worded, bracketed, plain, end, symbol } = groups
    const name = (worded ?? bracketed ?? plain ?? symbol ?? '').normalize('NFKC')
    const isNumber = /\d/.test(name)
    const before = prose.slice(prose.lastIndexOf('\n', index) + 1, index)
    return {
      name,
      position: isNumber ? Number(name) : parseInt(name, 36) - 9,
      style: `${isNumber} ${worded ? 'worded' : bracketed ? 'bracketed' : end}`,
      indent: before.trim() === '' ? before.length : Infinity,
      from: index,
      to: index + whole.length,
    }
  })
  // A number that ends a sentence just before a marker: "1. Stay on version 2. 2. Upgrade".
  return markers.filter(({ to }, index) => markers[index + 1]?.from !== to)
}

/** Each run of markers that counts up from one. Those that begin lines are counted apart from those within lines. */
function listsIn(markers: Marker[]): Marker[][] {
  const runs = (among: Marker[]): Marker[][] => {
    const lists: Marker[][] = []
    for (const marker of among) {
      const list = lists.findLast(([first]) => first?.style === marker.style)
      if (marker.position === 1) lists.push([marker])
      else if (list && marker.position === list.length + 1) list.push(marker)
    }
    return lists.filter((list) => list.length > 1)
  }
  const onLines = runs(markers.filter(({ indent }) => indent < Infinity))
  return onLines.length > 0 ? onLines : runs(markers)
}

/** The last of the outermost lists, since what was tried comes before what to choose. Two questions get none. */
function chooseList(prose: string, lists: Marker[][]): Marker[] {
  const indentOf = (list: Marker[]): number => list[0]?.indent ?? Infinity
  const outermost = lists.filter((list) => indentOf(list) === Math.min(...lists.map(indentOf)))
  const asked = outermost.filter((list, index) =>
    /[?？]/.test(prose.slice(outermost[index - 1]?.at(-1)?.to ?? 0, list[0]?.from)),
  )
  return asked.length > 1 ? [] : (outermost.at(-1) ?? [])
}

/** The last option ends with its sentence or, on a line of its own, with the lines that are indented under it. */
function lengthOfLast(rest: string, { indent }: Marker): number {
  const end =
    indent === Infinity
      ? /(?<!\b(?:e\.g|i\.e|etc|vs))[.?!](?=\s)|[。？]|\n/.exec(rest)
      : new RegExp(String.raw`\n(?![ \t]{${indent + 1},}\S)`).exec(rest)
  return end ? end.index + 1 : rest.length
}

function tidy(body: string): string {
  return body
    .replace(/\s+/g, ' ')
    .replace(/(?<![\w/*])\*\*(?=[\w`])|(?<=[\w`.:)])\*\*(?![\w/*])/g, '')
    .replace(JOINER, '')
    .replace(/(?<!\.)[.?。？]$/, '')
}
