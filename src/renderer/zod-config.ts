import * as z from 'zod/mini'

// The content policy forbids eval, which zod would otherwise try as it builds its first schema.
z.config({ jitless: true })
