import { posix } from 'node:path'
import { GENERATED } from '../flags/added-lines'
import { newPaths, oldPaths, type Inspection } from '../inspection'
import { isTestSide, parseFile } from '../languages'
import { lineSet, linesNotIn } from '../source/lines'
import { declaredName, FUNCTION } from '../source/shapes'
import { spelling, tokensOf } from '../source/tokens'
import type { OldTest } from '../test-changes'
import { BOILERPLATE, namesUsedBy, wordsOf, type FileTest } from './match-tests'
import type { ReadTests, TestSide } from './read-tests'

export type Subject = { state: 'present' } | { state: Exclude<OldTest['subject'], 'present'>; name: string }

const NOT_CODE = /\.(?:md|rst|txt|adoc|rdoc|json|ya?ml|toml|xml|cfg|ini|mod)$|(?:^|\/)(?:[A-Z]+|\.\w+|\w*file)$/
const DEFINITION = new RegExp(
  `${FUNCTION.source}|^(?:class|module|type_spec|variable_declarator|macro_definition|(?:struct|enum|trait|const|static|type)_item|(?:class|interface|enum|record|type_alias)_(?:declaration|definition))$`,
)
const COMMENT_LINES = /^[ \t]*(?:(?:\/\/|# ).*|#\[.*\]$|\/\*[^]{0,5000}?\*\/)/gm
const MIN_WORD_CHARS = 4
const MAX_PARSED_CHARS = 1024 * 1024

/** What the iteration took out of the source, to tell whether a test that left had anything left to test. */
export class RemovedCode {
  private constructor(
    /** Definitions that are gone, and were not merely renamed or moved. */
    private readonly definitions: Set<string>,
    /** Definitions that are gone from the changed files, though perhaps only under that name. */
    private readonly undefinedNames: Set<string>,
    /** Words that the changed source no longer has anywhere. */
    private readonly vanished: Set<string>,
    /** The words on removed lines, if the source mostly shrank. */
    private readonly trimmed: Set<string>,
    private readonly deletedFiles: string[],
    private readonly shrunkFiles: string[],
  ) {}

  static async of({ changes, trees }: Inspection, read: ReadTests): Promise<RemovedCode> {
    const sources = changes.filter(
      ({ oldPath }) => !isTestSide(oldPath) && !NOT_CODE.test(oldPath) && !GENERATED.test(oldPath),
    )
    const before = codeOnly(await trees.before.read(oldPaths(sources)), read.before)
    const after = codeOnly(await trees.after.read(newPaths(sources)), read.after)
    const [oldWords, newWords] = [wordsIn(before.values()), wordsIn(after.values())]
    const vanished = new Set([...oldWords].filter((word) => !newWords.has(word)))

    const [oldLines, newLines] = [lineSet(before.values()), lineSet(after.values())]
    const removed = new Map(
      [...before].map(([file, text]) => [file, linesNotIn(newLines, text).map((line) => line.text)]),
    )
    const removedLines = [...removed.values()].flat()
    const hasShrunk = removedLines.length > [...after.values()].flatMap((text) => linesNotIn(oldLines, text)).length
    const shrunk = hasShrunk ? [...removed].flatMap(([file, lines]) => (lines.length > 0 ? file : [])) : []

    const [oldDefinitions, newDefinitions] = [await definitionsIn(before), await definitionsIn(after)]
    const defined = new Set(newDefinitions.map(({ name }) => name))
    const renamed = new Set(newDefinitions.flatMap(({ name, shape }) => (oldWords.has(name) ? [] : shape)))
    const gone = oldDefinitions.filter(({ name, shape }) => vanished.has(name) && !renamed.has(shape))
    // A file whose lines are mostly still to be found was moved or split.
    const deleted = sources.filter(({ status, oldPath }) => {
      const lines = linesNotIn(new Set(), before.get(oldPath) ?? '').length
      return status === 'deleted' && (removed.get(oldPath)?.length ?? 0) > lines / 2
    })
    const stillTested = new Set(read.after.tests.flatMap((test) => [...namesUsedBy(test)]))
    return new RemovedCode(
      new Set(gone.map(({ name }) => name).filter((name) => !stillTested.has(name))),
      new Set(oldDefinitions.map(({ name }) => name).filter((name) => !defined.has(name))),
      vanished,
      wordsIn(hasShrunk ? removedLines : []),
      deleted.map(({ oldPath }) => oldPath),
      shrunk,
    )
  }

  subjectOf(test: FileTest): Subject {
    const name = [...namesUsedBy(test)].find((word) => this.definitions.has(word))
    if (name) return { state: 'gone', name }
    const texts = [test.name, test.suite, ...test.tokens.map(({ text }) => text)]
    const words = [...wordsIn(texts), ...wordsOf(test.name)].filter(
      (word) => word.length >= MIN_WORD_CHARS && !BOILERPLATE.test(word),
    )
    const byFile = this.subjectOfFile(test.file)
    const word =
      [...namesUsedBy(test)].find((entry) => this.undefinedNames.has(entry)) ??
      words.find((entry) => this.vanished.has(entry)) ??
      words.find((entry) => this.trimmed.has(entry))
    return byFile.state !== 'gone' && word ? { state: 'unclear', name: word } : byFile
  }

  /** By the convention that a test file is named after its subject. */
  subjectOfFile(file: string): Subject {
    const isNamesake = (source: string): boolean => stemOf(source) === stemOf(file)
    const [deleted, shrunk] = [this.deletedFiles.find(isNamesake), this.shrunkFiles.find(isNamesake)]
    if (deleted) return { state: 'gone', name: deleted }
    const name = shrunk ?? this.deletedFiles[0]
    return name ? { state: 'unclear', name } : { state: 'present' }
  }
}

function stemOf(path: string): string {
  const [stem = ''] = posix.basename(path).split('.')
  const name = /^(?:index|mod|__init__|tests?)$/.test(stem) ? posix.basename(posix.dirname(path)) : stem
  return name.replace(/^(?:tests?|spec)[_-]|[_-]?(?:tests?|spec)$|[_-]/gi, '').toLowerCase()
}

function wordsIn(texts: Iterable<string>): Set<string> {
  return new Set([...texts].flatMap((text) => text.match(/[\p{L}_$][\p{L}\p{N}_$]*/gu) ?? []))
}

/** Without comment lines, and without the tests that Rust keeps in its source files. */
function codeOnly(texts: Map<string, string>, { tests }: TestSide): Map<string, string> {
  for (const { file, node } of tests.toReversed()) {
    const text = texts.get(file)
    if (text !== undefined) texts.set(file, text.slice(0, node.start) + text.slice(node.end))
  }
  for (const [file, text] of texts) texts.set(file, text.replace(COMMENT_LINES, ''))
  return texts
}

/** The definitions outside any function. A shape is a definition without its name. */
async function definitionsIn(texts: Map<string, string>): Promise<{ name: string; shape: string }[]> {
  const found = []
  let left = MAX_PARSED_CHARS
  for (const [file, text] of texts) {
    if ((left -= text.length) < 0) continue
    for (const node of (await parseFile(file, text))?.find(DEFINITION) ?? []) {
      const name = declaredName(node)
      if (!name || node.closest(FUNCTION)) continue
      found.push({
        name,
        shape: spelling(tokensOf([node]))
          .filter((word) => word !== name)
          .join(' '),
      })
    }
  }
  return found
}
