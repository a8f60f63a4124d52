// Draws every icon in this folder. Run `node resources/icons/render.mjs CHROMIUM` after changing a drawing.
import { readFileSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { chromium } from 'playwright-core'

const here = (name) => fileURLToPath(new URL(name, import.meta.url))
const [NIGHT, MOON, DIM, RUNNING, NEEDS_YOU] = ['#171b24', '#f4f6fb', '#b4bccc', '#8fa4ff', '#f0b64a']
const inter = readFileSync(here('../../node_modules/@fontsource-variable/inter/files/inter-latin-wght-normal.woff2'))

// Drawings are 100 units square, centred on the origin.
const moon = (colour, scale) =>
  `<path transform="scale(${scale})" fill="${colour}" d="M-6-39.5A40 40 0 1 0 39.5 6 33 33 0 0 1-6-39.5Z"/>`
const loop = (colour, scale, width) => `
  <g transform="scale(${scale})" fill="${colour}" stroke="${colour}" stroke-linecap="round" stroke-linejoin="round">
    <path fill="none" stroke-width="${width}" d="M38.6-10.4A40 40 0 1 1 13.7-37.6"/>
    <path transform="rotate(20) translate(0 -40) scale(${width / 9})" stroke-width="3" d="M-1-8 11 1-1 8.5Z"/>
  </g>`
const disc = `<circle r="48" fill="${NIGHT}" stroke="#4a5368" stroke-width="3"/>`
const badge = (text) => `
  <circle cx="18" cy="18" r="32" fill="${NEEDS_YOU}"/>
  <text x="18" y="18" dy=".36em" text-anchor="middle" font-family="Inter" font-weight="800"
    font-size="${text.length > 1 ? 40 : 54}" fill="${NIGHT}">${text}</text>`

const app = `
  <linearGradient id="sky" x2="0" y2="1"><stop stop-color="#2b3466"/><stop offset="1" stop-color="#0e1015"/></linearGradient>
  <rect x="-40.2" y="-40.2" width="80.4" height="80.4" rx="18" fill="url(#sky)"/>
  ${loop(RUNNING, 0.66, 8)}${moon(MOON, 0.39)}`

// macOS tints the template images itself. The others bring their own ground, to show on a light or a dark panel.
const tray = {
  'template-idle': moon('#000', 0.95),
  'template-running': loop('#000', 1, 9) + moon('#000', 0.58),
  'template-needs-you': `<mask id="mark"><circle r="46" fill="#fff"/>
    <path d="M0-24V4M0 24v.1" stroke="#000" stroke-width="13" stroke-linecap="round"/></mask><circle r="46" mask="url(#mark)"/>`,
  idle: disc + moon(DIM, 0.72),
  running: disc + loop(RUNNING, 0.88, 11) + moon(MOON, 0.5),
}
for (let count = 1; count <= 10; count++) {
  tray[`needs-you-${count}`] = disc + moon(MOON, 0.85) + badge(count < 10 ? String(count) : '9+')
}

const browser = await chromium.launch({ executablePath: process.argv[2] })
const page = await browser.newPage()

async function draw(drawing, size) {
  await page.setContent(`<style>@font-face{font-family:Inter;font-weight:100 900;src:url(data:font/woff2;base64,${inter.toString('base64')})}</style>
    <body style="margin:0"><svg width="${size}" height="${size}" viewBox="-50 -50 100 100">${drawing}</svg>`)
  await page.evaluate('document.fonts.ready')
  return page.locator('svg').screenshot({ omitBackground: true })
}

for (const [name, drawing] of Object.entries(tray)) {
  writeFileSync(here(`tray/${name}.png`), await draw(drawing, name.startsWith('template') ? 36 : 64))
}
for (const size of [16, 32, 48, 64, 128, 256, 512, 1024]) writeFileSync(here(`app/${size}x${size}.png`), await draw(app, size))
await browser.close()
