import { installAgent } from '../agents/install.mjs'

export type RealAgent = 'claude' | 'codex' | 'copilot' | 'gemini' | 'opencode'

export interface RealAgentSetup {
  /** The folder to put on PATH. */
  bin: string
  model: string
  /** Points the CLI at the mock with a dummy key, and turns telemetry and updates off. */
  env: Record<string, string>
  /** The same for a CLI that takes it only from a file, by path in the home. */
  homeFiles: Record<string, string>
}

const KEY = 'dummy-key'

const SETUPS: Record<RealAgent, (url: string) => Omit<RealAgentSetup, 'bin'>> = {
  claude: (url) => ({
    model: 'claude-sonnet-5-6',
    env: {
      ANTHROPIC_BASE_URL: url,
      ANTHROPIC_API_KEY: KEY,
      CLAUDE_CODE_MAX_RETRIES: '0',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
    },
    homeFiles: {},
  }),
  codex: (url) => ({
    model: 'mock-codex',
    env: { CODEX_API_KEY: KEY },
    homeFiles: {
      '.codex/config.toml': `model_provider = "mock"
analytics.enabled = false
feedback.enabled = false
features = { plugins = false, apps = false }
[model_providers.mock]
name = "mock"
base_url = "${url}/v1"
env_key = "CODEX_API_KEY"
wire_api = "responses"
request_max_retries = 0
stream_max_retries = 0
`,
    },
  }),
  copilot: (url) => ({
    model: 'mock-copilot',
    env: { COPILOT_PROVIDER_BASE_URL: `${url}/v1`, COPILOT_PROVIDER_API_KEY: KEY, COPILOT_OFFLINE: 'true' },
    homeFiles: {},
  }),
  gemini: (url) => ({
    model: 'gemini-2.5-pro',
    env: { GOOGLE_GEMINI_BASE_URL: url, GEMINI_API_KEY: KEY, GEMINI_TELEMETRY_ENABLED: 'false' },
    homeFiles: {},
  }),
  opencode: (url) => ({
    model: 'mock/local',
    env: {
      OPENCODE_CONFIG_CONTENT: JSON.stringify({
        share: 'disabled',
        provider: {
          mock: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: { local: { cost: { input: 3, output: 15 } } },
          },
        },
      }),
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_DEFAULT_PLUGINS: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
      npm_config_offline: 'true',
    },
    homeFiles: {},
  }),
}

/** Installs the pinned CLI on first use. */
export function realAgent(name: RealAgent, mockUrl: string): RealAgentSetup {
  return { bin: installAgent(name), ...SETUPS[name](mockUrl) }
}
