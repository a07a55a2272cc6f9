package com.example.orders;

import org.apache.dubbo.config.annotation.DubboService;
import org.apache.dubbo.config.spring.context.annotation.EnableDubbo;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.context.annotation.Bean;

/** A Spring Boot application that exports the service, as its {@code dubbo.*} properties say. */
@SpringBootConfiguration
@EnableDubbo
public class OrderApplication {
    @Bean
    @DubboService
    OrderService orders() {
        return new Orders();
    }

    public static void main(String[] arguments) throws InterruptedException {
        SpringApplication.run(OrderApplication.class, arguments);
        System.err.println("orders ready");
        Thread.currentThread().join();
    }
}
