import { markdownLanguage } from '@codemirror/lang-markdown'

/** A heading with the text below it. Text above the first heading is a section of level 0. */
export interface Section {
  level: number
  title: string
  from: number
  text: string
}

const HEADING = /^(?:ATX|Setext)Heading(\d)$/

function titleOf(heading: string): string {
  const [line = ''] = heading.split('\n')
  return line.replace(/^\s*#+|\s#+\s*$|[*`]|\]\([^)]*\)|\[(?=[^\]]*\]\()/g, '').trim()
}

export function sectionsOf(text: string): Section[] {
  const starts = [{ level: 0, title: '', from: 0 }]
  for (let node = markdownLanguage.parser.parse(text).topNode.firstChild; node; node = node.nextSibling) {
    const level = HEADING.exec(node.name)?.[1]
    if (level) starts.push({ level: Number(level), title: titleOf(text.slice(node.from, node.to)), from: node.from })
  }
  return starts
    .map((start, index) => ({ ...start, text: text.slice(start.from, starts[index + 1]?.from) }))
    .filter((section) => section.text.trim() !== '')
}
