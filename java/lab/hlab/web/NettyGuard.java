package hlab.web;

import io.netty.buffer.Unpooled;
import io.netty.channel.ChannelFutureListener;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.http.DefaultFullHttpResponse;
import io.netty.handler.codec.http.FullHttpResponse;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpResponseStatus;
import io.netty.handler.codec.http.HttpVersion;
import java.nio.charset.StandardCharsets;

/** The agent puts this before the DataNode's WebHDFS. Its other pages are Jetty's. */
public final class NettyGuard extends Visitors {
  private final HttpRequest request;

  private NettyGuard(HttpRequest request) {
    this.request = request;
  }

  public static boolean admits(ChannelHandlerContext channel, HttpRequest request) {
    String refusal =
        new NettyGuard(request).refusal(request.method().name(), request.uri().contains("?"));
    if (refusal == null) {
      return true;
    }
    FullHttpResponse response =
        new DefaultFullHttpResponse(
            HttpVersion.HTTP_1_1,
            HttpResponseStatus.FORBIDDEN,
            Unpooled.copiedBuffer(refusal, StandardCharsets.US_ASCII));
    response.headers().set("Content-Type", "text/plain").set("Connection", "close");
    channel.writeAndFlush(response).addListener(ChannelFutureListener.CLOSE);
    return false;
  }

  @Override
  String header(String name) {
    return request.headers().get(name);
  }
}
