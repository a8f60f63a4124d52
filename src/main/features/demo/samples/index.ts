import type { Sample } from '../sample'
import { notesCli } from './notes-cli'
import { ordersApi } from './orders-api'
import { storefront } from './storefront'

export const SAMPLES: Sample[] = [ordersApi, storefront, notesCli]
