import axe from 'axe-core'
import { chromium, type Browser, type BrowserContextOptions, type Page } from 'playwright-core'
import { afterAll, onTestFinished } from 'vitest'
import which from 'which'
import { createCli, type CliOptions } from './cli'

/** Only a hang should run into this, however loaded the machine is. */
const PATIENCE_MS = 90_000
const PROGRAMS = ['chromium', 'chromium-browser', 'google-chrome']
/** react-aria keeps what it has announced for some seconds, pointing at buttons that may since have gone. */
const ANNOUNCER = '[data-live-announcer]'

let browser: Promise<Browser> | undefined

afterAll(async () => {
  await (await browser)?.close()
  browser = undefined
})

/** The Chromium on PATH, or else the one that Playwright installed. */
function launch() {
  const executablePath = PROGRAMS.map((name) => which.sync(name, { nothrow: true })).find(Boolean) ?? undefined
  return chromium.launch({ executablePath })
}

/** A tab with storage of its own, closed when the test ends. An uncaught error or a policy violation fails the test. */
export async function openPage(url: string, options: BrowserContextOptions = {}) {
  const context = await (
    await (browser ??= launch())
  ).newContext({
    viewport: { width: 1400, height: 860 },
    reducedMotion: 'reduce',
    ...options,
  })
  context.setDefaultTimeout(PATIENCE_MS)
  const faults: string[] = []
  onTestFinished(async () => {
    await context.close()
    if (faults.length > 0) throw new Error(`The page reported:\n${faults.join('\n')}`)
  })
  const page = await context.newPage()
  page.on('pageerror', (error) => faults.push(error.stack ?? error.message))
  page.on('console', (message) => message.text().includes('Content Security Policy') && faults.push(message.text()))
  await page.goto(url)
  return page
}

/** `nightloop serve` with a scratch home and data folder, for the length of the current test. */
export async function serveApp(options?: CliOptions) {
  const cli = createCli(options)
  onTestFinished(() => cli.dispose())
  const server = await cli.serve()
  const open = (route = '/', context?: BrowserContextOptions) =>
    openPage(`${server.url}&route=${encodeURIComponent(route)}`, context)
  return { cli, server, open }
}

/** What axe finds serious or critical on the page as it stands, one line for each element. */
export async function seriousAxeFindings(page: Page) {
  if (!(await page.evaluate('"axe" in window'))) await page.evaluate(axe.source)
  const { violations } = await page.evaluate<axe.AxeResults>(
    `axe.run({ exclude: '${ANNOUNCER}' }, { resultTypes: ['violations'] })`,
  )
  return violations
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .flatMap(({ id, nodes }) =>
      nodes.map(({ html, failureSummary }) => `${id}: ${html.slice(0, 200)} ${failureSummary}`),
    )
}
