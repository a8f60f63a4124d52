import { parentPort, workerData } from 'node:worker_threads'
import { Searcher, type SearchFiles, type SearchRequest } from './searcher'

const searcher = new Searcher(workerData as SearchFiles)

// A failure is left unhandled: it ends the worker, and reaches the engine as the worker's error.
parentPort?.on('message', ({ id, request }: { id: number; request: SearchRequest }) => {
  void searcher.find(request).then((answer) => parentPort?.postMessage({ id, answer }))
})
