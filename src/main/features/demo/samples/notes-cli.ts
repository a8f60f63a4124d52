import { feature, type Sample } from '../sample'

/** Shows a quiet night: a Markdown checklist, worked through in three lanes. */
export const notesCli: Sample = {
  name: 'notes-cli',
  format: 'checklist',
  summary: 'Plain-text notes from the terminal.',
  lanes: 3,
  files: feature('title', "export function title(note) {\n  return note.split('\\n')[0].replace(/^#+ /, '')\n}", {
    'is the first line': "title('# Groceries\\nmilk'), 'Groceries'",
  }),
  tasks: [
    {
      title: 'List the tags of a note',
      criteria: [],
      first: {
        thought: 'A tag is a word after a hash, each listed once.',
        write: feature(
          'tags',
          'export function tags(note) {\n  return [...new Set(note.match(/(?<=#)\\w+/g) ?? [])]\n}',
          {
            'lists each tag once': "tags('#home then #work and #home'), ['home', 'work']",
          },
        ),
        says: 'Tags are listed once each, in order.',
      },
    },
    {
      title: 'Search notes whatever the case',
      criteria: [],
      first: {
        thought: 'Lower both sides and look for the text.',
        write: feature(
          'search',
          'export function search(notes, text) {\n  return notes.filter((note) => note.toLowerCase().includes(text.toLowerCase()))\n}',
          { 'ignores case': "search(['Buy Milk', 'Call back'], 'milk'), ['Buy Milk']" },
        ),
        says: 'Search ignores case.',
      },
    },
    {
      title: 'Make file names from titles',
      criteria: [],
      first: {
        thought: 'Keep letters and digits, and join them with hyphens.',
        write: feature(
          'file-name',
          "export function fileName(title) {\n  return `${title.toLowerCase().match(/[\\p{L}\\d]+/gu).join('-')}.md`\n}",
          { 'keeps accents and drops punctuation': "fileName('Café: plans!'), 'café-plans.md'" },
        ),
        says: 'Titles become safe file names.',
      },
    },
  ],
}
