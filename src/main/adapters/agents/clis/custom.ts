import { NightloopError } from '@shared/errors'
import type { Agent } from '../agent'
import { createPlainReader } from '../output/plain-reader'

export const custom: Agent = {
  id: 'custom',
  label: 'Custom command',
  binary: null,
  installCommand: null,
  reportsCost: false,
  reportsTokens: false,
  hasStopHook: false,
  canResume: false,
  hosts: [],
  apiKeyVariables: [],
  tokenVariables: [],
  credentialFiles: [],
  configPaths: [],
  login: null,

  prepare({ args }) {
    if (args[0]) return Promise.resolve({ argv: args })
    const message = 'The custom agent has no command. Give it after --, as in: nightloop run -a custom -- ./my-agent'
    return Promise.reject(new NightloopError('usage', message))
  },
  createReader: createPlainReader,
}
