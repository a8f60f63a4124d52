import { BacklogEditor } from '../backlog/editor'
import { readBacklog, TASK_NAME } from '../backlog/folder'
import { TaskFile } from '../backlog/task-file'
import { exists } from '../files'
import { beside, type Format, toolDocuments } from '../format'
import { meansDone } from '../json/vocabulary'

/** Backlog.md. The plan's "file" is the folder that holds a file for each task. */
export const backlogFormat: Format = {
  isFolder: true,
  find: (files) =>
    ['backlog/tasks', '.backlog/tasks'].filter(
      (folder) =>
        files.list(folder).some((name) => TASK_NAME.test(name)) || exists(files, beside(folder, 'config.yml')),
    ),
  claims: (file) => /(^|\/)\.?backlog\/tasks$/.test(file),
  read: (files, folder) => ({
    tasks: readBacklog(files, folder).entries.map((entry) => entry.task),
    fields: ['title', 'description', 'criteria', 'priority', 'dependsOn'],
    childrenFirst: true,
  }),
  edit: (files, folder, tasks) => new BacklogEditor(files, folder, tasks),
  mergeSpec: (texts, onClash) => TaskFile.merge(texts, meansDone, onClash),
  documents: (files, folder) =>
    toolDocuments(
      files,
      folder,
      [beside(folder, 'docs/PRD.md')],
      [beside(folder, 'docs'), beside(folder, 'decisions')],
    ),
  folders: (folder) => [folder],
  bookkeeping: (folder) => ['completed', 'archive', 'drafts'].map((name) => beside(folder, name)),
}
