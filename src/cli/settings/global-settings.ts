import { DEFAULT_GLOBAL_SETTINGS, GlobalSettings, NoticeKind } from '@shared/model/settings'
import { settingsOf, type SettingsTable } from './setting'
import {
  choice,
  clockRange,
  clockTime,
  dollars,
  duration,
  percent,
  schedule,
  secretUrl,
  text,
  toggle,
  tokens,
  webhook,
  whole,
} from './value-kinds'

// prettier-ignore
const TABLE: SettingsTable<GlobalSettings> = {
  concurrency: { name: 'concurrency', one: whole, help: 'How many agents work at once, lanes included' },
  maxCostUsd: { name: 'max-cost', one: dollars, help: "One night's budget in dollars, for all repositories together" },
  maxTokens: { name: 'max-tokens', one: tokens, help: "One night's budget in tokens, for all repositories together" },
  until: { name: 'until', one: clockTime, help: 'The time of day after which nothing starts' },
  quotaReservePercent: { name: 'quota-reserve', one: percent, help: "The share of a subscription's quota to leave unused" },
  staggerMs: { name: 'stagger', one: duration, help: 'The gap between loops that resume after a usage limit' },
  schedule: { name: 'schedule', one: schedule, help: 'When repositories run by themselves, such as "mon-fri 22:00-06:30"' },
  keepAwake: { name: 'keep-awake', one: toggle, help: 'Keep the machine awake while work is pending' },
  launchAtLogin: { name: 'launch-at-login', one: toggle, help: 'Start the app when you log in' },
  theme: { name: 'theme', one: choice(GlobalSettings.shape.theme.options), help: "The app's colours" },
  notify: { name: 'notify', each: choice(NoticeKind.options), help: `Events that make a desktop notification: ${NoticeKind.options.join(', ')}` },
  notifyWebhooks: { name: 'notify-webhooks', each: choice(NoticeKind.options), help: 'Events that are sent to the webhooks' },
  quietHours: { name: 'quiet-hours', one: clockRange, help: 'When notifications keep quiet' },
  webhooks: { name: 'webhook', each: webhook, help: 'Where notices are posted; KIND is json, ntfy, slack or discord' },
  replies: { name: 'replies', one: toggle, help: 'Answer questions from the ntfy or Telegram message' },
  heartbeatUrl: { name: 'heartbeat', one: secretUrl, help: 'An address that is called regularly while the engine runs' },
  editor: { name: 'editor', one: text('CMD'), help: 'Opens a file; {file} and {line} are filled in' },
  compressAfterDays: { name: 'compress-after-days', one: whole, help: 'The age at which transcripts are compressed' },
  pruneAfterDays: { name: 'prune-after-days', one: whole, help: 'The age at which transcripts are deleted' },
  machines: { name: 'machine', each: text('HOST'), help: 'An ssh host whose engine is shown beside this one' },
}

export const GLOBAL_SETTINGS = settingsOf(TABLE, GlobalSettings, DEFAULT_GLOBAL_SETTINGS)
