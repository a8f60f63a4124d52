import { parseDocument } from 'yaml'
import type { TaskFields } from '@shared/model/plan'
import { splitLines } from '@shared/text'
import { PlanFault } from '../fault'
import { priorityWord } from '../json/vocabulary'
import { findLiteralLines } from '../markdown/checklist'
import { setSteps, stepsIn } from '../markdown/steps'
import { mergeParts } from '../merging/outline'
import { mapSides, plainText, savedLike, type Sides } from '../merging/sides'
import { joinKeys, setKey, splitKeys, textOf, withDoneKey } from '../yaml/mapping'

const FRONT_MATTER = /^(\s*---[ \t]*\n)((?:.*\n)*?)(---[ \t]*\n)/
const SECTIONS = {
  description: { title: 'Description', marker: 'SECTION:DESCRIPTION' },
  criteria: { title: 'Acceptance Criteria', marker: 'AC' },
}

/** One task's Markdown file. Changes touch only the key or section that they are about. */
export class TaskFile {
  private readonly opening: string
  private readonly closing: string
  private matter: string
  private body: string[]

  constructor(
    public file: string,
    private readonly original: string,
  ) {
    const plain = plainText(original)
    const [all, opening = '', matter = '', closing = ''] = FRONT_MATTER.exec(plain) ?? []
    if (all === undefined) {
      throw new PlanFault(
        'invalid',
        file,
        1,
        'this task has no front matter. Put its id, title and status between --- lines.',
      )
    }
    ;[this.opening, this.matter, this.closing] = [opening, matter, closing]
    this.body = splitLines(plain.slice(all.length))
  }

  /** Each key is parsed alone, since Backlog.md accepts what YAML does not in others, as in `assignee: @me`. */
  get(key: string): unknown {
    const text = splitKeys(this.matter).get(key)
    if (text === undefined) return undefined
    const doc = parseDocument(text, { prettyErrors: false })
    try {
      if (doc.errors[0]) throw doc.errors[0]
      return (doc.toJS() as Record<string, unknown>)[key]
    } catch (error) {
      const line = splitLines(this.opening + this.matter.slice(0, this.matter.indexOf(text))).length + 1
      const complaint = `the ${key} is not valid YAML: ${(error as Error).message}. Put it in quotes.`
      throw new PlanFault('invalid', this.file, line, complaint)
    }
  }

  text(key: string): string {
    return textOf(this.get(key)).trim()
  }

  list(key: string): string[] {
    return [this.get(key)].flat().map(textOf).filter(Boolean)
  }

  set(key: string, value: unknown): void {
    this.matter = setKey(this.matter, key, value)
  }

  /** The lines of a section's content: between its markers, or in older files up to the next heading. */
  private range(name: keyof typeof SECTIONS): [start: number, end: number] | null {
    const { title, marker } = SECTIONS[name]
    const [begin = -1, stop = -1] = ['BEGIN', 'END'].map((edge) =>
      this.body.findIndex((line) => line.trim() === `<!-- ${marker}:${edge} -->`),
    )
    if (begin !== -1 && stop > begin) return [begin + 1, stop]
    const literal = findLiteralLines(this.file, this.body)
    const headings = [...this.body.keys()].filter((at) => !literal[at] && this.body[at]?.startsWith('## '))
    const at = headings.find((index) => this.body[index]?.slice(3).toLowerCase().startsWith(title.toLowerCase()))
    if (at === undefined) return null
    let [start, end] = [at + 1, headings.find((index) => index > at) ?? this.body.length]
    while (start < end && this.body[start]?.trim() === '') start++
    while (start < end && this.body[end - 1]?.trim() === '') end--
    return [start, end]
  }

  private section(name: keyof typeof SECTIONS): string[] {
    return this.body.slice(...(this.range(name) ?? [0, 0]))
  }

  rewrite(name: keyof typeof SECTIONS, change: (lines: string[]) => string[]): void {
    const { title, marker } = SECTIONS[name]
    const range = this.range(name)
    const lines = change(this.section(name))
    if (range) this.body.splice(range[0], range[1] - range[0], ...lines)
    else if (lines.length > 0) {
      const added = ['\n', `## ${title}\n`, '\n', `<!-- ${marker}:BEGIN -->\n`, ...lines, `<!-- ${marker}:END -->\n`]
      this.body = name === 'description' ? [...added, ...this.body] : [...this.body, ...added]
    }
  }

  get description(): string {
    return this.section('description').join('').trim()
  }

  get criteria(): string[] {
    return stepsIn(this.section('criteria')).map((step) => step.text)
  }

  update({ title, description, criteria, priority }: Partial<TaskFields>): void {
    if (title !== undefined) this.set('title', title)
    if (priority !== undefined) this.set('priority', priority === null ? undefined : priorityWord(priority))
    if (description !== undefined) this.rewrite('description', () => splitLines(plainText(description.trim())))
    if (criteria !== undefined)
      this.rewrite('criteria', (lines) => setSteps(lines, criteria, lines.length, { numbered: true }))
  }

  toString(): string {
    return savedLike(this.original, this.opening + this.matter + this.closing + this.body.join(''))
  }

  static merge(texts: Sides<string>, isDone: (status: string) => boolean, onClash: (field: string) => void): string {
    const files = mapSides(texts, (text) => (text === '' ? undefined : new TaskFile('the task', text)))
    const { ours } = files
    if (!ours) return texts.theirs
    const sides = mapSides(files, (side) => {
      if (!side) return undefined
      const parts = withDoneKey(splitKeys(side.matter), 'status').set('description', side.body.join(''))
      return { done: isDone(side.text('status')), parts }
    })
    const parts = mergeParts(sides, (field) => onClash(field === 'dependencies' ? 'dependsOn' : field))
    ours.body = [parts.get('description') ?? '']
    parts.delete('description')
    ours.matter = joinKeys(parts)
    return ours.toString()
  }
}
