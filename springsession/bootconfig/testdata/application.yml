spring:
  session:
    timeout: 45m
    redis:
      namespace: shop
      repository-type: indexed
---
spring:
  config.activate.on-profile: prod
  data.redis.host: ${SHOP_REDIS:redis.example}
