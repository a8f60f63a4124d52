export const planningCalls = {}

export const planningTopics = {}
