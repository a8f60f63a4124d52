/** Set as `data-tone`. `verified` is the only green, and is kept for work that Nightloop's own checks passed. */
export type Tone = 'neutral' | 'running' | 'verified' | 'attention' | 'rejected'
