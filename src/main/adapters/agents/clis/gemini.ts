import type { Agent } from '../agent'
import { option } from '../launch/arguments'
import { createStreamReader } from '../output/stream-reader'
import { writeGeminiSettings } from './gemini-settings'
import { geminiProtocol } from './gemini-stream'

export const gemini: Agent = {
  id: 'gemini',
  label: 'Gemini CLI',
  binary: 'gemini',
  installCommand: 'npm install -g @google/gemini-cli',
  reportsCost: false,
  reportsTokens: true,
  hasStopHook: true,
  canResume: true,
  hosts: [
    'generativelanguage.googleapis.com',
    'cloudcode-pa.googleapis.com',
    'oauth2.googleapis.com',
    'www.googleapis.com',
    'accounts.google.com',
  ],
  apiKeyVariables: ['GEMINI_API_KEY', 'GOOGLE_API_KEY'],
  tokenVariables: [],
  credentialFiles: ['.gemini/oauth_creds.json', '.gemini/gemini-credentials.json', '.gemini/google_accounts.json'],
  configPaths: ['.gemini/GEMINI.md', '.gemini/skills', '.gemini/extensions', '.agents/skills'],
  login: { argv: ['gemini'], env: { NO_BROWSER: 'true' } },

  async prepare(request) {
    if (request.homeDir) await writeGeminiSettings(request.homeDir, request)
    return {
      argv: [
        ...['gemini', '--output-format', 'stream-json', '--skip-trust'],
        // With nobody to ask, the default mode leaves out every tool that writes.
        ...option('--approval-mode', request.readOnly ? 'default' : 'yolo'),
        ...option('--model', request.model),
        ...option('--resume', request.resume?.id),
        ...request.args,
      ],
    }
  },
  createReader: (_prompt, request) => createStreamReader(request, geminiProtocol),
}
