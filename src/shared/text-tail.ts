/** Small pieces are joined up to this, so that the list stays short. */
const PIECE_CHARS = 2048

/** The end of a stream of text. Adding copies next to nothing, so a flood costs no more than passing it on. */
export class TextTail {
  private pieces: string[] = []
  private chars = 0

  constructor(private readonly keptChars: number) {}

  add(text: string): void {
    const last = this.pieces.at(-1)
    // `join` makes one flat string, where `+` would keep both parts and a node to link them.
    if (last !== undefined && last.length + text.length <= PIECE_CHARS) this.pieces.splice(-1, 1, [last, text].join(''))
    else this.pieces.push(text)
    this.chars += text.length
    while (this.chars - (this.pieces[0]?.length ?? 0) >= this.keptChars) this.chars -= this.pieces.shift()?.length ?? 0
  }

  /** The last `chars` of it, or all that is kept. */
  last(chars = this.keptChars): string {
    let first = this.pieces.length
    for (let found = 0; first > 0 && found < chars;) found += this.pieces[--first]?.length ?? 0
    return this.pieces.slice(first).join('').slice(-chars)
  }
}
