/** True under `npm run dev`. It is fixed at build time, so no variable can point a released app at another page. */
export const IS_DEV = import.meta.env.MODE === 'development'
