import { posix } from 'node:path'
import { getNodeValue, type Node } from 'jsonc-parser'
import type { TaskFields } from '@shared/model/plan'
import type { Field } from '../editing/editor'
import type { PlanFiles, Texts } from '../files'
import { Habits } from './habits'
import { propertyOf, scalarOf } from './parse'
import { parseObject, setList, setProperty } from './patch'
import { type Layout, layoutOf, memberIndent, render, sourceOf, spansLines } from './splice'
import { fieldProperty, type JsonShape, specCandidates, specPointer, type TaskList } from './task-list'
import { KEYS } from './vocabulary'

const SPEC_STEP = parseObject('{ "step": 1, "description": "", "details": "", "pass": false }')

/** One task's text in the list, and the file of its spec. */
export interface EntrySource {
  source: string
  specFile: string | null
}

/** Writes single entries and their specs in the manner of the list that they are in. */
export class EntryWriter {
  /** The spec files written so far. */
  readonly specs: Texts = {}
  readonly layout: Layout
  private readonly habits: Habits
  private readonly nextId: (() => string) | null
  private readonly spellPriority: (priority: number) => unknown

  constructor(
    private readonly files: PlanFiles,
    private readonly list: TaskList,
    private readonly shape: JsonShape,
  ) {
    this.layout = layoutOf(list.text)
    this.habits = new Habits(list.models)
    this.nextId = this.habits.idSeries()
    this.spellPriority = this.habits.priorities()
  }

  private specText(file: string): string | null {
    return this.specs[file] ?? this.files.read(file)
  }

  private write(
    source: string,
    key: string,
    field: Field,
    value: TaskFields[Field],
    layout: Layout,
    step?: Node,
  ): string {
    if (Array.isArray(value)) {
      const values = field === 'dependsOn' ? value.map((id) => this.habits.idValue(id)) : value
      return setList(source, key, values, layout, field === 'steps' ? step : undefined)
    }
    return setProperty(
      source,
      key,
      typeof value === 'number' ? this.spellPriority(value) : (value ?? undefined),
      layout,
    )
  }

  private blankSpec(entry: Node): string {
    const heading = ['id', 'title', 'category'].map((key) => [key, propertyOf(entry, [key])?.value.value as unknown])
    const spec: unknown = { ...Object.fromEntries(heading), description: '', acceptanceCriteria: [], steps: [] }
    return render(spec, this.layout, '') + this.layout.eol
  }

  /** A field goes where it already is; a new one goes to the spec, unless the list is in the habit of holding it. */
  setField(entry: EntrySource, field: Field, value: TaskFields[Field]): void {
    const own = this.shape.write?.(entry.source, field, value, this.layout)
    if (own !== undefined) return void (entry.source = own)
    const node = parseObject(entry.source)
    const ownKey = fieldProperty(node, field)?.key
    const listKey = ownKey ?? this.habits.keyOf(field)
    if (entry.specFile?.endsWith('.json')) {
      const spec = this.specText(entry.specFile) ?? (listKey ? null : this.blankSpec(node))
      const inSpec =
        spec === null ? undefined : propertyOf(parseObject(spec), field === 'title' ? ['title'] : KEYS[field])
      if (spec !== null && (inSpec || !listKey)) {
        const key = inSpec?.key ?? KEYS[field][0]
        this.specs[entry.specFile] = this.write(spec, key, field, value, layoutOf(spec), SPEC_STEP)
        if (!ownKey) return
      }
    } else if (entry.specFile && field === 'description' && !ownKey) {
      const { eol } = layoutOf(this.specText(entry.specFile) ?? this.list.text)
      this.specs[entry.specFile] = String(value).replace(/\r\n?|\n/g, eol)
      return
    }
    // A description that serves as the title has to hand that job over first.
    if (field === 'description' && !ownKey && propertyOf(node, KEYS.description)) {
      entry.source = setProperty(entry.source, 'title', fieldProperty(node, 'title')?.value.value, this.layout)
    }
    entry.source = this.write(entry.source, listKey ?? KEYS[field][0], field, value, this.layout)
  }

  setDone(entry: EntrySource, done: boolean): void {
    const key = propertyOf(parseObject(entry.source), KEYS.done)?.key ?? this.habits.doneKey()
    entry.source = setProperty(entry.source, key, this.habits.doneValue(key, done), this.layout)
  }

  /** Gives an entry an id, by default the next, and a spec file named after it that overwrites nothing. */
  private identify(source: string, wanted?: string): EntrySource & { id: string | null } {
    const node = parseObject(source)
    const pointer = specPointer(node)
    const root = this.shape.specRoot?.(this.list.file)
    while (this.nextId) {
      const id = wanted ?? this.nextId()
      const named = setProperty(source, propertyOf(node, KEYS.id)?.key ?? 'id', this.habits.idValue(id), this.layout)
      if (!pointer || root === undefined) return { id, source: named, specFile: null }
      const old = (scalarOf(pointer.value) ?? '').replaceAll('\\', '/')
      const path = posix.join(posix.dirname(old), id.replace(/[^\w.-]/g, '-') + posix.extname(old))
      const specFile = specCandidates(this.list.file, root, path)[0] ?? null
      if (!wanted && specFile && this.specText(specFile) !== null) continue
      return { id, source: setProperty(named, pointer.key, path, this.layout), specFile }
    }
    return {
      id: null,
      source: pointer ? setProperty(source, pointer.key, undefined, this.layout) : source,
      specFile: null,
    }
  }

  /** An open, empty entry with those keys of its neighbour that the format knows. */
  create(neighbour: EntrySource | undefined, title: string): EntrySource & { id: string | null } {
    const model = neighbour ? parseObject(neighbour.source) : (this.list.models[0] as Node)
    const copied = [propertyOf(model, KEYS.id), propertyOf(model, KEYS.section), specPointer(model)]
    const blanks = new Map<string | undefined, unknown>([
      ...Object.entries(this.shape.template),
      ...copied.map((property) => [property?.key, property && getNodeValue(property.value)] as const),
      ...(['criteria', 'steps', 'dependsOn'] as const).map((field) => [fieldProperty(model, field)?.key, []] as const),
      [fieldProperty(model, 'description')?.key, ''],
      [fieldProperty(model, 'title')?.key, title],
      [fieldProperty(model, 'priority')?.key, null],
      [propertyOf(model, KEYS.done)?.key, false],
    ])
    const blank = Object.fromEntries(Object.keys(getNodeValue(model) as object).map((key) => [key, blanks.get(key)]))
    const last = this.list.entries.at(-1)
    const oneLine = last !== undefined && !spansLines(sourceOf(this.list.text, last.node))
    const indent = oneLine ? null : (memberIndent(this.list.text, this.list.list, this.layout) ?? '')

    const entry = this.identify(render(blank, this.layout, indent))
    if (entry.specFile?.endsWith('.json')) this.specs[entry.specFile] = this.blankSpec(parseObject(entry.source))
    this.setField(entry, 'title', title)
    this.setDone(entry, false)
    return entry
  }

  private underNewId(original: EntrySource, id?: string): EntrySource & { id: string | null } {
    const entry = this.identify(original.source, id)
    const spec = original.specFile && this.specText(original.specFile)
    if (spec && entry.id && this.shape.specRoot) {
      // A spec that no pointer names is found by its task's id.
      entry.specFile ??= posix.join(posix.dirname(this.list.file), 'tasks', `${entry.id}.json`)
      const hasId = entry.specFile.endsWith('.json') && propertyOf(parseObject(spec), ['id'])
      this.specs[entry.specFile] = hasId ? setProperty(spec, 'id', this.habits.idValue(entry.id), layoutOf(spec)) : spec
    }
    return entry
  }

  rename(entry: EntrySource, id: string): void {
    const { source, specFile } = this.underNewId(entry, id)
    Object.assign(entry, { source, specFile })
  }

  copy(original: EntrySource, title: string): EntrySource & { id: string | null } {
    const entry = this.underNewId(original)
    this.setField(entry, 'title', title)
    this.setDone(entry, false)
    return entry
  }
}
