export const reviewCalls = {}

export const reviewTopics = {}
