import type { ITheme } from '@xterm/xterm'

/** The terminal's colours, from the design tokens in force. */
export function terminalTheme(theme: 'dark' | 'light'): ITheme {
  const tokens = getComputedStyle(document.documentElement)
  const token = (name: string): string => tokens.getPropertyValue(`--${name}`).trim()
  const [magenta, cyan] = theme === 'dark' ? ['#c9a0ff', '#6fc7e8'] : ['#8236b8', '#0a6a8c']
  const [red, green, yellow, blue] = ['rejected', 'verified', 'attention', 'running'].map(token)
  return {
    background: token('sunken'),
    foreground: token('text'),
    cursor: token('accent'),
    selectionBackground: `${token('accent')}55`,
    scrollbarSliderBackground: token('line-strong'),
    brightBlack: token('dim'),
    ...{ red, green, yellow, blue, magenta, cyan },
    ...{
      brightRed: red,
      brightGreen: green,
      brightYellow: yellow,
      brightBlue: blue,
      brightMagenta: magenta,
      brightCyan: cyan,
    },
  }
}
